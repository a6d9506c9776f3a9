"""Bakes particles into objects that play without the add-on."""
