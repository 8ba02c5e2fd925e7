# Follows the manual's FetchContent project, and fails if pith changed that project's settings.
get_directory_property(options COMPILE_OPTIONS)
get_target_property(passed_on pith::pith INTERFACE_COMPILE_OPTIONS)
foreach(setting IN ITEMS options passed_on CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD
    CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_BINDIR CPACK_GENERATOR)
  if(${setting})
    message(FATAL_ERROR "pith set ${setting} to ${${setting}}")
  endif()
endforeach()
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES -O3)
  message(FATAL_ERROR "pith changed the flags of a release build")
endif()

# These names must still be free.
foreach(name IN ITEMS benchmarks test_support)
  add_custom_target(${name})
endforeach()
