#include <exception>
#include <new>

#include "command_line.h"

int main(int argc, char** argv) {
  pith::cli::Console console;
  try {
    pith::cli::run_command_line({argv + 1, argv + argc}, console);
  } catch (const pith::Error& error) {
    console.error(error);
  } catch (const std::bad_alloc&) {
    console.error("out of memory");
  } catch (const std::exception& error) {
    console.error(error.what());
  }
  console.progress("");
  return console.status();
}
