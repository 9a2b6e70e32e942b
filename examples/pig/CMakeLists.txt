cmake_minimum_required(VERSION 3.28)
project(Pig LANGUAGES C CXX)

find_package(Alea 0.1 CONFIG REQUIRED)

add_executable(pig pig.cc)
target_link_libraries(pig PRIVATE Alea::program)
