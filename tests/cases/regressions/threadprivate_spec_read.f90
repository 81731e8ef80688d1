module m
integer w(10)
contains
subroutine wk(i,x)
integer x
w=i
x=sum(w)
end subroutine
subroutine sz()
integer t(w(1))
print *,size(t)
end subroutine
end module
program p
use m
integer a(50)
do i=1,50
call wk(i,a(i))
end do
call sz
print *,sum(a)
end
