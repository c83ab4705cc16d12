primer_add_sample(deviceQuery HOST listing.cpp machine_report.cpp)
