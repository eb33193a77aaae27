// The public ops of the sample library. Each forwards to its backend.
#pragma once

#include "pto/tile.hpp"

#if defined(TILES_NPU)
#include "pto/npu/backend.hpp"
#else
#include "pto/cpu/backend.hpp"
#endif

namespace pto {

// Copies a tensor from global memory into a tile.
template <typename TileDst, typename GlobalData, typename... WaitEvents>
PTO_INST RecordEvent TLOAD(TileDst& dst, GlobalData& src, WaitEvents&... events)
{
    TLOAD_IMPL(dst, src);
    return {};
}

// Copies a tile to a tensor in global memory.
template <typename GlobalData, typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TSTORE(GlobalData& dst, TileSrc& src, WaitEvents&... events)
{
    TSTORE_IMPL(dst, src);
    return {};
}

// Adds two tiles, element by element.
template <typename TileDst, typename TileSrc0, typename TileSrc1, typename... WaitEvents>
PTO_INST RecordEvent TADD(TileDst& dst, TileSrc0& src0, TileSrc1& src1, WaitEvents&... events)
{
    TADD_IMPL(dst, src0, src1);
    return {};
}

// Multiplies two tiles, element by element.
template <typename TileDst, typename TileSrc0, typename TileSrc1, typename... WaitEvents>
PTO_INST RecordEvent TMUL(TileDst& dst, TileSrc0& src0, TileSrc1& src1, WaitEvents&... events)
{
    TMUL_IMPL(dst, src0, src1);
    return {};
}

// Divides one tile by another, element by element.
template <Precision Mode = Precision::Fast, typename TileDst, typename TileSrc0, typename TileSrc1, typename... WaitEvents>
PTO_INST RecordEvent TDIV(TileDst& dst, TileSrc0& src0, TileSrc1& src1, WaitEvents&... events)
{
    TDIV_IMPL(dst, src0, src1);
    return {};
}

// Shifts each element left by the matching element of a second tile.
template <typename TileDst, typename TileSrc0, typename TileSrc1, typename... WaitEvents>
PTO_INST RecordEvent TSHL(TileDst& dst, TileSrc0& src0, TileSrc1& src1, WaitEvents&... events)
{
    TSHL_IMPL(dst, src0, src1);
    return {};
}

// Adds a scalar to every element.
template <typename TileDst, typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TADDS(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar,
                           WaitEvents&... events)
{
    TADDS_IMPL(dst, src, scalar);
    return {};
}

// Scales a tile and adds it to the destination.
template <typename TileDst, typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TAXPY(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar,
                           WaitEvents&... events)
{
    TAXPY_IMPL(dst, src, scalar);
    return {};
}

// Raises e to the power of each element.
template <typename TileDst, typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TEXP(TileDst& dst, TileSrc& src, WaitEvents&... events)
{
    TEXP_IMPL(dst, src);
    return {};
}

// Converts each element to the destination's type.
template <typename TileDst, typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TCVT(TileDst& dst, TileSrc& src, RoundMode mode, WaitEvents&... events)
{
    TCVT_IMPL(dst, src, mode);
    return {};
}

// The same, with scratch space.
template <typename TileDst, typename TileSrc, typename TileTmp, typename... WaitEvents>
PTO_INST RecordEvent TCVT(TileDst& dst, TileSrc& src, TileTmp& tmp, RoundMode mode, WaitEvents&... events)
{
    TCVT_IMPL(dst, src, mode);
    return {};
}

/// @brief Sums a tile along one axis.
/// @param dst Receives the sums.
/// @param src The tile to sum.
/// @param events Events to wait for first.
template <Axis Along, typename TileDst, typename TileSrc, typename... WaitEvents,
          std::enable_if_t<all_events_v<WaitEvents...>, int> = 0>
PTO_INST RecordEvent TSUM(TileDst& dst, TileSrc& src, WaitEvents&... events)
{
    TSUM_IMPL(dst, src);
    return {};
}

#if !defined(TILES_NPU)
// Prints a tile, for debugging.
template <typename TileSrc, typename... WaitEvents>
PTO_INST RecordEvent TPRINT(TileSrc& src, WaitEvents&... events)
{
    TPRINT_IMPL(src);
    return {};
}
#endif

} // namespace pto
