name: hcnn
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
samples:
  - samples
