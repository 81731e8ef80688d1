(defexports plan "The cost model and the planner."
  :public (*band-rows* *depth-tile* *jam* *l1-bytes* *l2-bytes* *outer-jam* *outer-tile* *registers* *strip* *threads*
           *time-block* *trace-plans* *vector-bytes* tune-nest)
  :shared ())
