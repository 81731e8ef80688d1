! gfortran lets threads share a main program's THREADPRIVATE variable that has no SAVE.
program unsaved_threadprivate
  implicit none
  integer :: row(500), totals(2000), i
  do i = 1, 2000
    call total(i, totals(i))
  end do
  print *, sum(totals)
contains
  subroutine total(seed, result)
    integer, intent(in) :: seed
    integer, intent(out) :: result
    integer :: k
    do k = 1, 500
      row(k) = mod(seed*k, 7)
    end do
    result = sum(row)
  end subroutine
end program
