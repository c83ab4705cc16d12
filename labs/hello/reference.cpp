void hello(int blocks, int threads, int* seats) {
    for (int seat = 0; seat < blocks * threads; ++seat)
        seats[seat] = seat % threads == 0 ? -1 : seat;
}
