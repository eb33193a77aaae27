namespace pto {
template <typename Tile> void TNEG_IMPL(Tile& tile) { tile.negate(); }

// Negates a tile.
template <typename Tile>
PTO_INST void TNEG(Tile& tile) { TNEG_IMPL(tile); }

#ifndef CPU
template <typename Tile>
PTO_INST void TNEG(Tile& tile, int times) { TNEG_IMPL(tile); }
#endif
}
