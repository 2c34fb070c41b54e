"""Where on the screen someone looks: eye features, the two estimators, calibration, smoothing.

Places on the screen run from 0 to 1, from its top left corner.
"""
