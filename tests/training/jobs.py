"""Jobs for the tests to run in real workers."""

import os
import time

from core.errors import UserError


def count(progress, epochs, start=0):
    os.write(1, b"noise on standard output")
    for epoch in range(start + 1, start + epochs + 1):
        progress.begin_epoch()
        progress.end_epoch({"loss": 1 / epoch, "time": time.monotonic()}, snapshot=epoch)
    return os.getpid()


def endless_epoch(progress, mark):
    progress.end_epoch({"loss": 1})
    try:
        while True:
            progress.check()
            time.sleep(0.01)
    finally:
        mark.touch()


def refuse(progress):
    progress.end_epoch({"loss": 1})
    raise UserError("{file} is empty.", file="x")


def divide(progress):
    return 1 / 0


def read_standard_input(progress):
    return os.read(0, 1)


def die(progress):
    os._exit(9)


def return_a_model(progress):
    return type("Model", (), {"__module__": "keras.src.models"})()
