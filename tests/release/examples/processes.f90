! Two jobs that share nothing.
subroutine count_odd()
  implicit none
  integer :: i
  print '(a, i0)', 'odd ', count([(mod(i, 2) == 1, i = 1, 99)])
end subroutine count_odd

subroutine add_up()
  implicit none
  integer :: terms(3000000), i
  do i = 1, size(terms)
    terms(i) = mod(i, 3)
  end do
  print '(a, i0)', 'sum ', sum(terms)
end subroutine add_up
