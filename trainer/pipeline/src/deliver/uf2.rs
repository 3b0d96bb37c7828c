//! The UF2 format, which boot loaders such as the Pico's take by drag and drop.

pub(super) const MAGIC_START: [u32; 2] = [0x0A32_4655, 0x9E5D_5157];
pub(super) const MAGIC_END: u32 = 0x0AB1_6F30;
pub(super) const HAS_FAMILY: u32 = 0x2000;
pub(super) const BLOCK_SIZE: usize = 512;
/// The only payload size that the boot ROM accepts.
pub(super) const PAGE_SIZE: usize = 256;

/// A page's address and bytes.
type Placed = (u32, [u8; PAGE_SIZE]);

/// A file that writes `bytes` to flash at `address`, the start of a 4 KiB sector, on a chip of
/// this `family`.
pub fn encode(family: u32, address: u32, bytes: &[u8]) -> Vec<u8> {
    encode_pages(family, pages(address, bytes))
}

pub(super) fn pages(address: u32, bytes: &[u8]) -> impl ExactSizeIterator<Item = Placed> {
    (bytes.chunks(PAGE_SIZE).enumerate()).map(move |(number, chunk)| {
        let mut page = [0xFF; PAGE_SIZE];
        page[..chunk.len()].copy_from_slice(chunk);
        (address + (number * PAGE_SIZE) as u32, page)
    })
}

pub(super) fn encode_pages(family: u32, pages: impl ExactSizeIterator<Item = Placed>) -> Vec<u8> {
    let (blocks, mut file) = (pages.len() as u32, Vec::new());
    for (number, (target, page)) in (0..).zip(pages) {
        let fields = [HAS_FAMILY, target, PAGE_SIZE as u32, number, blocks, family];
        let start = file.len();
        let header = MAGIC_START.into_iter().chain(fields);
        file.extend(header.flat_map(u32::to_le_bytes));
        file.extend(page);
        file.resize(start + BLOCK_SIZE - 4, 0);
        file.extend(MAGIC_END.to_le_bytes());
    }
    file
}
