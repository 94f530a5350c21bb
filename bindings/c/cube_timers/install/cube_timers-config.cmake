# find_package(cube_timers) gives the targets cube_timers::cube_timers and
# cube_timers::cube_timers_static, and the Fortran module's source in cube_timers_FORTRAN_SOURCE.
get_filename_component(_cube_timers_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(cube_timers_FORTRAN_SOURCE "${_cube_timers_prefix}/include/cube_timers/cube_timers.f90")
if(NOT TARGET cube_timers::cube_timers)
  add_library(cube_timers::cube_timers SHARED IMPORTED)
  set_target_properties(cube_timers::cube_timers PROPERTIES
    IMPORTED_LOCATION "${_cube_timers_prefix}/lib/libcube_timers.so.0"
    IMPORTED_SONAME libcube_timers.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${_cube_timers_prefix}/include/cube_timers")
  add_library(cube_timers::cube_timers_static STATIC IMPORTED)
  set_target_properties(cube_timers::cube_timers_static PROPERTIES
    IMPORTED_LOCATION "${_cube_timers_prefix}/lib/libcube_timers.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_cube_timers_prefix}/include/cube_timers"
    INTERFACE_LINK_LIBRARIES "m;dl;pthread")
endif()
unset(_cube_timers_prefix)
