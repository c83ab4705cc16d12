primer_add_sample(streams LADDER KERNELS streams.cu HOST graph.cpp timeline_svg.cpp)
