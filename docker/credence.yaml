# The image's settings. To use your own, mount them and name them in CREDENCE_CONFIG.
http:
  host: 0.0.0.0
  token: ${CREDENCE_TOKEN}
