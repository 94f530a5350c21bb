# find_package(CubeLib) gives the targets CubeLib::cube4 and CubeLib::cube4_static.
if(NOT TARGET CubeLib::cube4)
  include("${CMAKE_CURRENT_LIST_DIR}/../cuber/CubeRConfig.cmake")
  get_filename_component(_cubelib_include "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  foreach(_cubelib_suffix "" _static)
    add_library(CubeLib::cube4${_cubelib_suffix} INTERFACE IMPORTED)
    set_target_properties(CubeLib::cube4${_cubelib_suffix} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${_cubelib_include}/cubelib;${_cubelib_include}"
      INTERFACE_COMPILE_FEATURES cxx_std_11
      INTERFACE_LINK_LIBRARIES CubeR::cuber${_cubelib_suffix})
  endforeach()
  unset(_cubelib_include)
endif()
