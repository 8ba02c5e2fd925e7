# The Eigen twins are too slow unoptimized.
target_compile_options(kernels_tests PRIVATE -O1)
