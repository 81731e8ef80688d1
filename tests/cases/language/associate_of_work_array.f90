! The associate name would stand for the main thread's copy of a THREADPRIVATE array.
module space
  implicit none
  integer :: work(10)
contains
  subroutine fill(x)
    integer :: x, j
    do j = 1, 10
      work(j) = x*j
    end do
  end subroutine
end module

program associate_of_work_array
  use space
  implicit none
  integer :: b(100), i
  associate (filled => work)
    do i = 1, 100
      call fill(i)
      b(i) = filled(3)
    end do
  end associate
  print *, sum(b)
end program
