/* The core starts in the secure state and stays there, so these are the secure addresses.
   The board has no flash: SSRAM1 stands in for it. */
MEMORY
{
  FLASH     : ORIGIN = 0x10000000, LENGTH = 256K
  MODEL     : ORIGIN = 0x10040000, LENGTH = 3840K
  RAM       : ORIGIN = 0x38000000, LENGTH = 64K
  WORKSPACE : ORIGIN = 0x38010000, LENGTH = 64K
}
