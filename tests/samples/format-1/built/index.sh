#!/bin/sh
cp "$(cat a.py).bin" "$1"
