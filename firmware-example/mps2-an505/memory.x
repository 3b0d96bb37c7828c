/* The core starts in the secure state and stays there, so these are the secure addresses.
   The board has no flash: SSRAM1 stands in for it. */
MEMORY
{
  FLASH     : ORIGIN = 0x10000000, LENGTH = 256K
  MODEL     : ORIGIN = 0x10040000, LENGTH = 2 * 1920K
  RAM       : ORIGIN = 0x38000000, LENGTH = 60K
  INPUT     : ORIGIN = 0x3800F000, LENGTH = 4K
  WORKSPACE : ORIGIN = 0x38010000, LENGTH = 64K
}
