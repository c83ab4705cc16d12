#include "app/device.hpp"

#include <gtest/gtest.h>

namespace primer::test {
namespace {

app::Device card(int capability, int multiprocessors, int mhz, int memoryMhz, int busBits) {
    return {
        0,      "", capability / 10, capability % 10, multiprocessors, mhz * 1000, memoryMhz * 1000,
        busBits};
}

TEST(Device, DerivesCoresAndPeaksOfRealCards) {
    struct Case {
        const char* name;
        app::Device device;
        int cores;
        double gigabytes;
        double gigaflops;
    };
    for (const Case& real :
         {Case{"GT 540M", card(21, 2, 1344, 800, 128), 96, 25.6, 258.0},
          Case{"GTX 1080 Ti", card(61, 28, 1582, 5505, 352), 3584, 484.4, 11339.8},
          Case{"T4", card(75, 40, 1590, 5001, 256), 2560, 320.1, 8140.8},
          Case{"A100", card(80, 108, 1410, 1593, 5120), 6912, 2039.0, 19491.8},
          Case{"H100", card(90, 132, 1980, 2619, 5120), 16896, 3352.3, 66908.2},
          Case{"RTX 5090", card(120, 170, 2550, 14001, 512), 21760, 1792.1, 110976.0}}) {
        SCOPED_TRACE(real.name);
        EXPECT_EQ(real.device.cores(), real.cores);
        EXPECT_NEAR(real.device.peakBytesPerSecond().value_or(0) / 1e9, real.gigabytes, 0.06);
        EXPECT_NEAR(real.device.peakFlopsPerSecond().value_or(0) / 1e9, real.gigaflops, 0.06);
    }
}

TEST(Device, TakesNoPeakFromAJetsonsFalseMemoryClock) {
    app::Device nano = card(53, 1, 922, 13, 64);
    nano.integrated = true;
    EXPECT_EQ(nano.cores(), 128);
    EXPECT_TRUE(nano.toJson()["peak_gb_per_s"].is_null());
}

TEST(Device, DoesNotGuessTheCoresOfAnUnknownCard) {
    for (const int capability : {88, 130}) {
        const app::Json json = card(capability, 10, 1000, 1000, 128).toJson();
        EXPECT_TRUE(json["cuda_cores"].is_null());
        EXPECT_TRUE(json["peak_fp32_gflop_per_s"].is_null());
    }
}

}  // namespace
}  // namespace primer::test
