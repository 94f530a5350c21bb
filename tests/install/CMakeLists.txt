cmake_minimum_required(VERSION 3.16)
project(clients C)
find_package(CubeW 4.8 REQUIRED)
find_package(CubeR REQUIRED)
find_package(cube_timers REQUIRED)

function(add_client name library)
  foreach(linked shared static)
    add_executable(${name}_${linked} ${name}.c)
    set_target_properties(${name}_${linked} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${linked})
  endforeach()
  target_link_libraries(${name}_shared ${library})
  target_link_libraries(${name}_static ${library}_static)
endfunction()

add_client(write CubeW::cube4w)
add_client(read CubeR::cuber)
add_client(timers cube_timers::cube_timers)
