primer_refuse("Thrust" thrust/device_vector.h)
