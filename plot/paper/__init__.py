"""The paper's figures, a script each: python plot/paper/NAME.py [RUNS_FOLDER [OUT_FOLDER]]"""
