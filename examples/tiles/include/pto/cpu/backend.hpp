// The CPU backend. It states what each op accepts; the sample computes nothing.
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
    issue("tload", dst, src);
}

template <typename GlobalData, typename TileSrc>
void TSTORE_IMPL(GlobalData& dst, TileSrc& src)
{
    static_assert(one_of_v<typename TileSrc::DType, int16_t, int32_t, half, float>,
                  "TSTORE: unsupported element type");
    issue("tstore", dst, src);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TADD_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TADD: unsupported element type");
    issue("tadd", dst, src0, src1);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TMUL_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TMUL: unsupported element type");
    issue("tmul", dst, src0, src1);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TDIV_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TDIV: unsupported element type");
    issue("tdiv", dst, src0, src1);
}

template <typename TileDst, typename TileSrc0, typename TileSrc1>
void TSHL_IMPL(TileDst& dst, TileSrc0& src0, TileSrc1& src1)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t>,
                  "TSHL: unsupported element type");
    issue("tshl", dst, src0, src1);
}

template <typename TileDst, typename TileSrc>
void TADDS_IMPL(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TADDS: unsupported element type");
    issue("tadds", dst, src, scalar);
}

template <typename TileDst, typename TileSrc>
void TAXPY_IMPL(TileDst& dst, TileSrc& src, typename TileSrc::DType scalar)
{
    static_assert(one_of_v<typename TileDst::DType, half, float>,
                  "TAXPY: unsupported element type");
    issue("taxpy", dst, src, scalar);
}

template <typename TileDst, typename TileSrc>
void TEXP_IMPL(TileDst& dst, TileSrc& src)
{
    static_assert(one_of_v<typename TileDst::DType, half, float>,
                  "TEXP: unsupported element type");
    issue("texp", dst, src);
}

template <typename TileDst, typename TileSrc>
void TCVT_IMPL(TileDst& dst, TileSrc& src, RoundMode mode)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TCVT: unsupported element type");
    issue("tcvt", dst, src, mode);
}

template <typename TileDst, typename TileSrc>
void TSUM_IMPL(TileDst& dst, TileSrc& src)
{
    static_assert(one_of_v<typename TileDst::DType, int16_t, int32_t, half, float>,
                  "TSUM: unsupported element type");
    issue("tsum", dst, src);
}

template <typename TileSrc>
void TPRINT_IMPL(TileSrc& src)
{
    static_assert(one_of_v<typename TileSrc::DType, int16_t, int32_t, half, float>,
                  "TPRINT: unsupported element type");
    issue("tprint", src);
}

} // namespace pto
