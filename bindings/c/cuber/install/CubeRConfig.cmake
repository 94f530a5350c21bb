# find_package(CubeR) gives the targets CubeR::cuber and CubeR::cuber_static.
if(NOT TARGET CubeR::cuber)
  get_filename_component(_cuber_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(CubeR::cuber SHARED IMPORTED)
  set_target_properties(CubeR::cuber PROPERTIES
    IMPORTED_LOCATION "${_cuber_prefix}/lib/libcuber.so.0"
    IMPORTED_SONAME libcuber.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${_cuber_prefix}/include/cuber")
  add_library(CubeR::cuber_static STATIC IMPORTED)
  set_target_properties(CubeR::cuber_static PROPERTIES
    IMPORTED_LOCATION "${_cuber_prefix}/lib/libcuber.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_cuber_prefix}/include/cuber"
    INTERFACE_LINK_LIBRARIES "m;dl;pthread")
  unset(_cuber_prefix)
endif()
