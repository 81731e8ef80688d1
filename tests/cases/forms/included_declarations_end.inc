  integer :: work(4)
  common /scratch/ work
  work = 0
