/* Fits both mps2-an386 and the micro:bit, whose RAM the harness enlarges to hold 1,024 channels. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}
