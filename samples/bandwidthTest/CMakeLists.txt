primer_add_sample(bandwidthTest KERNELS pattern.cu HOST copies.cpp request.cpp summary.cpp sweep.cpp)
