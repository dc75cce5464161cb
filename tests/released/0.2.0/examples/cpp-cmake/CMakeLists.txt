# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/flood_fill
cmake_minimum_required(VERSION 3.18)
project(flood_fill LANGUAGES CXX)

find_package(swingle 0.1 REQUIRED)
find_package(CUDAToolkit REQUIRED) # for this program's own stream and memory; Swingle does not ask for it

add_executable(flood_fill flood_fill.cpp)
target_compile_features(flood_fill PRIVATE cxx_std_17)
target_link_libraries(flood_fill PRIVATE swingle::swingle CUDA::cudart_static)
