# find_package(CubeW) gives the targets CubeW::cube4w and CubeW::cube4w_static.
if(TARGET CubeW::cube4w)
  return()
endif()

get_filename_component(_cubew_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(CubeW::cube4w SHARED IMPORTED)
set_target_properties(CubeW::cube4w PROPERTIES
  IMPORTED_LOCATION "${_cubew_prefix}/lib/libcube4w.so.12"
  IMPORTED_SONAME libcube4w.so.12
  INTERFACE_INCLUDE_DIRECTORIES "${_cubew_prefix}/include/cubew"
  INTERFACE_LINK_LIBRARIES m)

add_library(CubeW::cube4w_static STATIC IMPORTED)
set_target_properties(CubeW::cube4w_static PROPERTIES
  IMPORTED_LOCATION "${_cubew_prefix}/lib/libcube4w.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_cubew_prefix}/include/cubew"
  INTERFACE_LINK_LIBRARIES "m;dl;pthread")

unset(_cubew_prefix)
