void mirrorNegative(int height, int width, const unsigned char* in, unsigned char* out) {
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) out[y * width + x] = 255 - in[y * width + width - 1 - x];
    }
}
