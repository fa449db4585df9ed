# On top of the usual load, a crowd presses play within five minutes of a premiere.
arrivals:
  burst: {viewers: 3000, at: 30 min, over: 5 min}
