MEMORY
{
  FLASH     : ORIGIN = 0x08000000, LENGTH = 128K
  /* Seven sectors: two slots of three, or one of all seven. */
  MODEL     : ORIGIN = 0x08020000, LENGTH = 896K
  RAM       : ORIGIN = 0x20000000, LENGTH = 60K
  INPUT     : ORIGIN = 0x2000F000, LENGTH = 4K
  WORKSPACE : ORIGIN = 0x20010000, LENGTH = 64K
}
