# CPack runs this on the installed files, before it packs them.
cmake_policy(VERSION 3.22)

# The notices of the libraries whose code the package holds, as Debian ships them.
function(add_notices folder)
  file(STRINGS ${CPACK_PITH_SOURCE_DIR}/scripts/packages.txt packages REGEX "^run .*-dev$")
  list(TRANSFORM packages REPLACE "^run +" "")
  file(MAKE_DIRECTORY ${folder})
  foreach(package IN LISTS packages)
    if(EXISTS /usr/share/doc/${package}/copyright)
      file(COPY_FILE /usr/share/doc/${package}/copyright ${folder}/${package})
    endif()
  endforeach()
endfunction()

function(finish_debian_package share)
  add_notices(${share}/doc/pith/third-party)
  file(RENAME ${share}/doc/pith/LICENSE ${share}/doc/pith/copyright)
  if(EXISTS ${share}/man/man1/pith.1)
    execute_process(COMMAND gzip -9n ${share}/man/man1/pith.1 COMMAND_ERROR_IS_FATAL ANY)
    # Debian's zsh looks in site-functions only under /usr/local.
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  endif()
endfunction()

# The tarball brings every shared library but the C and C++ runtimes, since the others change
# their names from one distribution to the next.
function(finish_tarball prefix)
  add_notices(${prefix}/share/doc/pith/third-party)
  set(CMAKE_OBJDUMP ${CPACK_PITH_OBJDUMP})
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/pith RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.")
  file(MAKE_DIRECTORY ${prefix}/lib/pith)
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${prefix}/lib/pith/${name})
  endforeach()
  # Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
  find_program(patchelf patchelf REQUIRED)
  execute_process(COMMAND ${patchelf} --force-rpath --set-rpath "$ORIGIN/../lib/pith"
    ${prefix}/bin/pith COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(CPACK_GENERATOR STREQUAL DEB)
  finish_debian_package(${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
elseif(EXISTS ${CPACK_TEMPORARY_DIRECTORY}/bin/pith)
  finish_tarball(${CPACK_TEMPORARY_DIRECTORY})
endif()
