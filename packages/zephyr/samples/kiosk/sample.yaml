sample:
  name: hcnn kiosk
  description: Answers the questions that are typed on the console
tests:
  sample.hcnn.kiosk:
    integration_platforms:
      - qemu_cortex_m3
    filter: CONFIG_CPU_CORTEX_M and CONFIG_SERIAL_SUPPORT_INTERRUPT
    harness: console
    harness_config:
      type: one_line
      regex:
        - "Type a question"
