#include "vectorAdd/vector_add.hpp"

void plainAdd(const std::vector<float>& a, const std::vector<float>& b, std::vector<float>& sum) {
    vector_add::reference(a, b, sum);
}
