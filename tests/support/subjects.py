"""Made-up posts on a few subjects."""

import random

FARMS = "wheat harvest mandi tractor irrigation fertiliser sowing acre granary seeds किसान உழவு"
JOBS = "exam recruitment resume salary graduates interview degree office hiring intern வேலை डिग्री"
FLOODS = "flood embankment boats rainfall shelter rescue river tents dam stranded नाव ஆறு"
TRAINS = "railway platform fare coach delay station berth engine metro signal पटरी நிலையம்"


def about(subject, count, seed=0):
    chooser = random.Random(seed)
    return [" ".join(chooser.sample(subject.split(), 5)) for _ in range(count)]
