"""Meanings as trees and lambda terms: reading, printing, equality and distance."""
