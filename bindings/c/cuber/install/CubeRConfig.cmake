# find_package(CubeR) gives the target CubeR::cuber.
if(NOT TARGET CubeR::cuber)
  get_filename_component(_cuber_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(CubeR::cuber SHARED IMPORTED)
  set_target_properties(CubeR::cuber PROPERTIES
    IMPORTED_LOCATION "${_cuber_prefix}/lib/libcuber.so.0"
    IMPORTED_SONAME libcuber.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${_cuber_prefix}/include/cuber")
  unset(_cuber_prefix)
endif()
