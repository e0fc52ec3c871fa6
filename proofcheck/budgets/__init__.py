"""Every budget, share and limit of the engines, each with its reason.

They count work and never seconds, so that one seed gives one result under any load.
"""
