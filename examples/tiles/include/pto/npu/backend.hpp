// The NPU backend. It states what each op accepts; the sample computes nothing.
#pragma once

#include "pto/tile.hpp"

namespace pto {

template <typename... Operands>
void issue(const char* mnemonic, const Operands&... operands);

template <typename TileDst, typename GlobalData>
void TLOAD_IMPL(TileDst& dst, GlobalData& src)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TLOAD: unsupported element type");
    static_assert(TileDst::isRowMajor, "TLOAD: the tile must be row-major");
    issue("tload", dst, src);
}

template <typename GlobalData, typename TileSrc>
void TSTORE_IMPL(GlobalData& dst, TileSrc& src)
{
    static_assert(one_of_v<typename TileSrc::DType, int16_t, int32_t, half, float>,
                  "TSTORE: unsupported element type");
    static_assert(TileSrc::isRowMajor, "TSTORE: the tile must be row-major");
    issue("tstore", dst, src);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TADD_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TADD: unsupported element type");
    static_assert(TileDst::isRowMajor, "TADD: the tile must be row-major");
    issue("tadd", dst, src0, src1);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TMUL_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TMUL: unsupported element type");
    static_assert(TileDst::isRowMajor, "TMUL: the tile must be row-major");
    issue("tmul", dst, src0, src1);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TDIV_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, half, float>,
                  "TDIV: unsupported element type");
    static_assert(TileDst::isRowMajor, "TDIV: the tile must be row-major");
    issue("tdiv", dst, src0, src1);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TSHL_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t>,
                  "TSHL: unsupported element type");
    static_assert(TileDst::isRowMajor, "TSHL: the tile must be row-major");
    issue("tshl", dst, src0, src1);
}

template <typename TileDst, typename TileSrc>
void TADDS_IMPL(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TADDS: unsupported element type");
    static_assert(TileDst::isRowMajor, "TADDS: the tile must be row-major");
    issue("tadds", dst, src, scalar);
}

template <typename TileDst, typename TileSrc>
void TAXPY_IMPL(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar)
{
    static_assert(one_of_v<typename TileDst::DType, half, float>,
                  "TAXPY: unsupported element type");
    static_assert(TileDst::isRowMajor, "TAXPY: the tile must be row-major");
    issue("taxpy", dst, src, scalar);
}

template <typename TileDst, typename TileSrc>
void TEXP_IMPL(TileDst& dst, TileSrc& src)
{
    static_assert(one_of_v<typename TileDst::DType, half, float>,
                  "TEXP: unsupported element type");
    static_assert(TileDst::isRowMajor, "TEXP: the tile must be row-major");
    issue("texp", dst, src);
}

template <typename TileDst, typename TileSrc>
void TCVT_IMPL(TileDst& dst, TileSrc& src, RoundMode mode)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TCVT: unsupported element type");
    static_assert(TileDst::isRowMajor, "TCVT: the tile must be row-major");
    issue("tcvt", dst, src, mode);
}

template <typename TileDst, typename TileSrc>
void TSUM_IMPL(TileDst& dst, TileSrc& src)
{
    static_assert(one_of_v<typename TileDst::DType, half, float>,
                  "TSUM: unsupported element type");
    static_assert(TileDst::isRowMajor, "TSUM: the tile must be row-major");
    issue("tsum", dst, src);
}

} // namespace pto
