# The same project, with the three ways in which Makefiles name the toolkit.
CUDA_PATH ?= /usr/local/cuda
CUDA_HOME = /usr/local/cuda

app: main.cpp kernels.o device_link.o
	g++ -I$(CUDA_HOME)/include $^ -L$(CUDA_HOME)/lib64 -lcudart -o $@

device_link.o: kernels.o
	$(CUDA_PATH)/bin/nvcc -arch=sm_75 -dlink $< -o $@

kernels.o: kernels.cu
	nvcc -arch=sm_75 -dc $<
