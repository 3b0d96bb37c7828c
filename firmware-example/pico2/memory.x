MEMORY
{
  FLASH     : ORIGIN = 0x10000000, LENGTH = 220K
  LOG       : ORIGIN = 0x10037000, LENGTH = 32K
  /* The flash's last sector stays free: picotool's UF2 files write to it, for erratum E10. */
  MODEL     : ORIGIN = 0x10040000, LENGTH = 2 * 1916K
  RAM       : ORIGIN = 0x20000000, LENGTH = 64K
  INPUT     : ORIGIN = 0x20010000, LENGTH = 0
  WORKSPACE : ORIGIN = 0x20010000, LENGTH = 64K
}

_log_start = ORIGIN(LOG);
_log_end = ORIGIN(LOG) + LENGTH(LOG);

/* The boot ROM looks for the image's definition in the first 4 KiB. */
SECTIONS
{
  .start_block : ALIGN(4) { KEEP(*(.start_block)); } > FLASH
} INSERT AFTER .vector_table;

_stext = ALIGN(ADDR(.start_block) + SIZEOF(.start_block), 8);
