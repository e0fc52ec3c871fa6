"""The two texts. Every verdict here concerns their transcriptions, in which some slips may have arisen."""


def paper(section):
    return f'Yun, Sra and Jadbabaie, "Global optimality conditions for deep neural networks": {section}'


def lecture(section):
    return f'The lecture "No Spurious Local Minima": {section}'
