define nonsense
