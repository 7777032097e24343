# detekt 1.23.8 with its coroutine rules and no others.
coroutines:
  active: true
  GlobalCoroutineUsage: { active: true }
  InjectDispatcher: { active: true }
  RedundantSuspendModifier: { active: true }
  SleepInsteadOfDelay: { active: true }
  SuspendFunSwallowedCancellation: { active: true }
  SuspendFunWithCoroutineScopeReceiver: { active: true }
  SuspendFunWithFlowReturnType: { active: true }
