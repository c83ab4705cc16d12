#include "device_model.hpp"

#include <algorithm>

#include "../transpose/transpose.hpp"
#include "app/progress.hpp"

namespace gpt2 {
namespace {

size_t largestMatrix(const Config& config) {
    return mostOutputs(config) * config.width;
}

void copyToDevice(float* to, const std::vector<float>& values) {
    PRIMER_CHECK(
        cudaMemcpy(to, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
}

}  // namespace

template <typename T>
T* DeviceModel::allocate(size_t count) {
    return reinterpret_cast<T*>(arrays_.emplace_back(count * sizeof(T)).data());
}

const float* DeviceModel::upload(const std::vector<float>& values) {
    float* array = allocate<float>(values.size());
    copyToDevice(array, values);
    return array;
}

// `weights` is on the device.
Linear DeviceModel::convert(const float* weights, int outputs, int inputs, Format format) {
    const int count = outputs * inputs;
    if (format == Format::Float) {
        float* floats = allocate<float>(count);
        PRIMER_CHECK(cudaMemcpy(floats, weights, count * sizeof(float), cudaMemcpyDeviceToDevice));
        return {floats, nullptr, nullptr, outputs, inputs};
    }
    if (format == Format::Half) {
        half* halves = allocate<half>(count);
        launchToHalves(weights, halves, count);
        return {halves, nullptr, nullptr, outputs, inputs};
    }
    int8_t* bytes = allocate<int8_t>(count);
    float* scales = allocate<float>(outputs);
    launchQuantise(weights, bytes, scales, outputs, inputs);
    return {bytes, scales, nullptr, outputs, inputs};
}

DeviceModel::DeviceModel(const Config& config, const TensorSource& source, Format format) {
    primer::app::Progress progress("Loading", config.layers + 1);
    const int width = config.width;
    model_.config = config;
    model_.format = format;
    model_.positionEmbedding = upload(source("wpe.weight"));
    {
        // An error in these weights goes straight into the logits, so they never drop to 8 bits.
        const primer::DeviceBuffer<float> embedding(source("wte.weight"));
        model_.head = convert(embedding.data(), config.vocabulary, width,
                              format == Format::Int8 ? Format::Half : format);
        PRIMER_CHECK(cudaDeviceSynchronize());
    }
    progress.advance();

    primer::DeviceBuffer<float> asStored(largestMatrix(config));
    primer::DeviceBuffer<float> transposed(largestMatrix(config));
    const auto linear = [&](const std::string& name, int outputs, int inputs) {
        copyToDevice(asStored.data(), source(name + ".weight"));
        transpose::variants().back().launch(asStored.data(), transposed.data(), inputs, outputs);
        Linear result = convert(transposed.data(), outputs, inputs, format);
        result.bias = upload(source(name + ".bias"));
        return result;
    };
    const auto norm = [&](const std::string& name) {
        return Norm{upload(source(name + ".weight")), upload(source(name + ".bias")),
                    config.epsilon};
    };
    for (int layer = 0; layer < config.layers; ++layer) {
        const std::string h = "h." + std::to_string(layer) + ".";
        model_.layers.push_back({norm(h + "ln_1"), linear(h + "attn.c_attn", 3 * width, width),
                                 linear(h + "attn.c_proj", width, width), norm(h + "ln_2"),
                                 linear(h + "mlp.c_fc", config.hidden, width),
                                 linear(h + "mlp.c_proj", width, config.hidden)});
        progress.advance();
    }
    model_.finalNorm = norm("ln_f");
    PRIMER_CHECK(cudaDeviceSynchronize());
}

double DeviceModel::bytesFor(const Config& config, Format format) {
    const double each = format == Format::Float ? 4 : format == Format::Half ? 2 : 1;
    const double embedding = double(config.vocabulary) * config.width;
    const double layers = (double(parametersOf(config)) - embedding) * each;
    // The embedding's floats are freed before the layers come. cudaMalloc rounds sizes up.
    return 1.1 * (embedding * std::max(each, 2.0) + 4.0 * config.positions * config.width +
                  std::max(4 * embedding, layers + 8.0 * largestMatrix(config)));
}

}  // namespace gpt2
