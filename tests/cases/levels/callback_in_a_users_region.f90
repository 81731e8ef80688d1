! The user's region reaches `work` through a dummy procedure, so its loop must ask whether a region is open.
module tasks
contains
  subroutine work(a)
    real(8) :: a(60000)
    ! level: no caller's loop is on threads
    do i = 1, 60000
      a(i) = sqrt(a(i) + i)
    end do
  end subroutine
  subroutine each_column(a, task)
    real(8) :: a(60000,2)
    procedure(work) :: task
    !$omp parallel do
    do j = 1, 2
      call task(a(:,j))
    end do
  end subroutine
end module
program callback_in_a_users_region
  use tasks
  real(8), save :: a(60000,2) = 1
  call each_column(a, work)
  print *, a(7,:)
end program
